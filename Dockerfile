FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/home/ravine/kernels

WORKDIR /src
COPY . .
RUN pip install --no-cache-dir . \
    && useradd --create-home --uid 1000 ravine

USER 1000
WORKDIR /home/ravine
# Kernels are compiled for this CPU. On a different one, the first launch compiles them again.
RUN python -m ravine.server.warm

EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["ravine", "--lan", "--no-browser", "--port", "8501"]

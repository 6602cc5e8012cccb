"""What Ravine adds to Streamlit's server: static files, the live socket, guards and warm-up."""

"""Plain Streamlit apps that the benchmarks time beside Ravine."""

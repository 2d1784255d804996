"""Long studies and timings. Run each from the project's folder, as python -m benchmarks.NAME"""

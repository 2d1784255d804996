FROM python:3.11-slim

COPY . /source
RUN pip install --no-cache-dir /source \
    && useradd --create-home --uid 1000 dsl \
    && install -d -o dsl -m 700 /data

USER dsl
ENV NUMBA_CACHE_DIR=/home/dsl/kernels
# Compile the kernels now, so that the first fit does not wait for them.
RUN dsl simulate --sessions 2 -o /tmp/warm.csv && dsl fit /tmp/warm.csv > /dev/null && rm /tmp/warm.csv

VOLUME /data
EXPOSE 8050
HEALTHCHECK CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8050/health', timeout=5)"]
CMD ["dsl", "serve", "--host", "0.0.0.0", "--data-dir", "/data"]

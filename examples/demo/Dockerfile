FROM python:3.12-slim

# A Space runs as the user 1000, who needs a home for the caches.
RUN useradd --create-home --uid 1000 demo
USER demo
ENV PATH=/home/demo/.local/bin:$PATH GRADIO_SERVER_NAME=0.0.0.0
WORKDIR /home/demo/app

RUN pip install --no-cache-dir torch --index-url https://download.pytorch.org/whl/cpu
COPY --chown=demo . .
RUN pip install --no-cache-dir "$(ls kp_transformers-*.whl)[all,demo]"

CMD ["python", "app.py"]

# One image for every Romulus service; docker-compose.yml gives each its command.
FROM python:3.11-slim AS build
RUN python -m venv /opt/romulus
WORKDIR /source
COPY . .
RUN /opt/romulus/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home romulus && install -d -o romulus -g romulus -m 700 /data
COPY --from=build /opt/romulus /opt/romulus
ENV PATH=/opt/romulus/bin:$PATH PYTHONUNBUFFERED=1 ROMULUS_HOME=/data ROMULUS_HOST=0.0.0.0 ROMULUS_PORT=8000
USER romulus
WORKDIR /home/romulus
EXPOSE 8000
CMD ["romulus", "serve"]

FROM python:3.13-slim
COPY . /src
RUN pip install --no-cache-dir /src \
    && useradd --uid 10001 --no-create-home pstro \
    && install -d -o pstro -m 700 /data
USER pstro
WORKDIR /data
VOLUME /data
ENTRYPOINT ["pstro"]

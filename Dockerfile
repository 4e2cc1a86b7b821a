# docker build -t bactrian --build-arg ADD='aws2-s3 jdbc:sqlserver' .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN mvn -B -q -Pdist -DskipTests -pl app -am package \
    && mkdir /opt/bactrian \
    && tar -xzf app/target/bactrian-*.tar.gz --strip-components=1 -C /opt/bactrian
# Components and drivers beyond those that are carried, as for 'bactrian add'.
ARG ADD=
RUN if [ -n "$ADD" ]; then /opt/bactrian/bin/bactrian add $ADD; fi

FROM eclipse-temurin:17-jre
RUN useradd --uid 10001 --create-home --home-dir /data bactrian
COPY --from=build /opt/bactrian /opt/bactrian
ENV PATH=/opt/bactrian/bin:$PATH JAVA_OPTS=-XX:MaxRAMPercentage=70
USER 10001
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["bactrian"]
CMD ["--help"]

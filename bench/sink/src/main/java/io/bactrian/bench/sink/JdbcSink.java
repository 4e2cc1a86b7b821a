package io.bactrian.bench.sink;

import io.debezium.connector.jdbc.JdbcSinkConnectorTask;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;

/** Debezium's JDBC sink at its fastest: fed in the same process, with no Kafka and no serialization in between. */
public final class JdbcSink {
    private final JdbcSinkConnectorTask task = new JdbcSinkConnectorTask();
    private long offset;

    private JdbcSink() {}

    /** Takes a properties file, in which the sink's properties start with {@code sink.} and the others are the engine's. */
    public static void main(String[] arguments) throws IOException {
        Properties properties = new Properties();
        try (Reader reader = Files.newBufferedReader(Path.of(arguments[0]))) {
            properties.load(reader);
        }
        JdbcSink sink = new JdbcSink();
        sink.task.start(properties.stringPropertyNames().stream()
                .filter(name -> name.startsWith("sink."))
                .collect(Collectors.toMap(name -> name.substring("sink.".length()), properties::getProperty)));
        DebeziumEngine.create(Connect.class)
                .using(properties)
                .notifying(sink::write)
                .build()
                .run();
    }

    private void write(
            List<ChangeEvent<SourceRecord, SourceRecord>> events,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        if (events.isEmpty()) {
            return;
        }
        task.put(events.stream()
                .map(ChangeEvent::value)
                .map(record -> new SinkRecord(
                        record.topic(),
                        0,
                        record.keySchema(),
                        record.key(),
                        record.valueSchema(),
                        record.value(),
                        offset++))
                .toList());
        committer.markProcessed(events.get(events.size() - 1));
        committer.markBatchFinished();
    }
}

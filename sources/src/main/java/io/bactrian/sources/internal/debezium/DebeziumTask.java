package io.bactrian.sources.internal.debezium;

import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import io.debezium.connector.common.BaseSourceTask;
import io.debezium.connector.common.DebeziumTaskState;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a Debezium connector's task on the caller's thread, as Kafka Connect would. The only offset that the task ever
 * sees is the one that the target has committed, so it can neither confirm more to the source nor resume elsewhere.
 */
public final class DebeziumTask implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DebeziumTask.class);
    private static final Duration CONFIRMATIONS = Duration.ofMillis(500);

    private final BaseSourceTask<?, ?> task;
    private final String source;
    private volatile @Nullable Map<String, Object> offset;
    private long lastConfirmation = System.nanoTime();

    /**
     * Starts a task.
     *
     * @param source what messages call the source
     * @param offset where it starts; null if it has never run
     */
    public DebeziumTask(
            BaseSourceTask<?, ?> task,
            String source,
            Map<String, String> properties,
            @Nullable Map<String, Object> offset) {
        this.task = task;
        this.source = source;
        this.offset = offset;
        task.initialize(new Context(properties));
        try {
            task.start(properties);
            if (task.getTaskState() != DebeziumTaskState.RUNNING) {
                throw new IllegalStateException("it could not connect");
            }
        } catch (RuntimeException e) {
            close();
            throw failure(e);
        }
    }

    /** The records that have come, after a short wait if none has. */
    public List<SourceRecord> poll() {
        try {
            return task.poll();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure(e);
        } catch (RuntimeException e) {
            throw failure(e);
        }
    }

    /** Tells the task, now and then, what the target has committed. */
    public void confirm(Supplier<Map<String, Object>> committed) {
        if (System.nanoTime() - lastConfirmation > CONFIRMATIONS.toNanos()) {
            lastConfirmation = System.nanoTime();
            offset = committed.get();
            try {
                task.commit();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private OutageException failure(Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof SQLException)) {
            cause = cause.getCause();
        }
        if (cause instanceof VirtualMachineError fatal) {
            throw fatal;
        }
        return new OutageException(
                "Cannot read the log of " + source + ": "
                        + Values.oneLine(Objects.toString(cause.getMessage(), cause.toString())),
                failure);
    }

    @Override
    public void close() {
        try {
            task.stop();
        } catch (RuntimeException e) {
            LOG.debug("Debezium's task did not stop cleanly", e);
        }
    }

    private final class Context implements SourceTaskContext, OffsetStorageReader {
        private final Map<String, String> properties;

        Context(Map<String, String> properties) {
            this.properties = properties;
        }

        @Override
        public Map<String, String> configs() {
            return properties;
        }

        @Override
        public OffsetStorageReader offsetStorageReader() {
            return this;
        }

        @Override
        public @Nullable PluginMetrics pluginMetrics() {
            return null;
        }

        @Override
        public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
            return offset;
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            Map<Map<String, T>, Map<String, Object>> offsets = new HashMap<>();
            partitions.forEach(partition -> offsets.put(partition, offset));
            return offsets;
        }
    }
}

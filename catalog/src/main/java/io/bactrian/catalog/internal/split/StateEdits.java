package io.bactrian.catalog.internal.split;

import static java.util.Objects.requireNonNull;

import io.bactrian.internal.log.Input;
import io.bactrian.internal.log.Output;
import io.bactrian.internal.log.ValueCodec;
import io.bactrian.spi.BacklogRecord;
import io.bactrian.spi.EntityRecord;
import io.bactrian.spi.ExceptionRecord;
import io.bactrian.spi.Notification;
import io.bactrian.spi.StateStore;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one write does to the state, as bytes from which another process can do the same. They are stored: a tag never changes its meaning. */
final class StateEdits {
    private static final int CHECKPOINT = 1;
    private static final int SAVE = 2;
    private static final int APPEND = 3;
    private static final int REMOVE = 4;
    private static final int RECORD = 5;
    private static final int PUBLISH = 6;
    private static final int JOURNAL = 7;
    private static final int CLEAR = 8;
    private static final int HELD_BYTES = 4 << 20;

    private final Consumer<byte[]> spill;
    private Output held = new Output();
    private long size;
    private boolean started;

    /** {@code spill} takes the edits in pieces, each of which can be {@linkplain #replay replayed}. */
    StateEdits(Consumer<byte[]> spill) {
        this.spill = spill;
    }

    /** Until this is called, nothing is kept. */
    void start() {
        started = true;
    }

    void checkpoint(Map<String, String> checkpoint) {
        add(CHECKPOINT, out -> writeMap(out, checkpoint));
    }

    void save(EntityRecord entity) {
        add(SAVE, out -> {
            ValueCodec.write(out.text(entity.name()).text(entity.state().name()), entity.error());
            writeMap(out.number(entity.backlog()), entity.details());
        });
    }

    void append(BacklogRecord record) {
        add(
                APPEND,
                out -> out.number(record.transaction())
                        .number(record.part())
                        .text(record.entity())
                        .bytes(record.payload()));
    }

    void removeBacklog(String entity, long from, long to) {
        add(REMOVE, out -> out.text(entity).number(from).number(to));
    }

    void record(ExceptionRecord record) {
        add(RECORD, out -> {
            out.number(record.id())
                    .text(record.entity())
                    .text(record.occurredAt().toString())
                    .text(record.kind().name())
                    .text(record.resolution().name());
            writeMap(out, record.key());
            writeMap(out, record.incomingRow());
            writeMap(out, record.existingRow());
            out.text(record.statement())
                    .text(record.error())
                    .text(record.transactionId())
                    .text(record.sourcePosition());
        });
    }

    void publish(Notification said) {
        add(PUBLISH, out -> {
            out.number(said.id())
                    .text(said.time().toString())
                    .text(said.level().name())
                    .text(said.pipeline());
            ValueCodec.write(out, said.entity());
            out.text(said.title()).text(said.message());
        });
    }

    void appendJournal(String journal, long id, byte[] entry) {
        add(JOURNAL, out -> out.text(journal).number(id).bytes(entry));
    }

    void clearJournal(String journal) {
        add(CLEAR, out -> out.text(journal));
    }

    private void add(int tag, Consumer<Output> content) {
        if (started) {
            Output edit = new Output().number(tag);
            content.accept(edit);
            byte[] bytes = edit.toBytes();
            held.bytes(bytes);
            size += bytes.length;
            if (size > HELD_BYTES) {
                flush();
            }
        }
    }

    void flush() {
        spill.accept(held.toBytes());
        clear();
    }

    void clear() {
        held = new Output();
        size = 0;
    }

    static void replay(byte[] piece, StateStore store, long epoch) {
        for (Input all = new Input(piece); all.hasMore(); ) {
            Input in = new Input(all.bytes());
            int tag = in.count();
            switch (tag) {
                case CHECKPOINT -> store.checkpoint(epoch, readTexts(in));
                case SAVE ->
                    store.save(List.of(new EntityRecord(
                            in.text(),
                            EntityRecord.State.valueOf(in.text()),
                            (String) ValueCodec.read(in),
                            in.number(),
                            readTexts(in))));
                case APPEND -> store.append(List.of(new BacklogRecord(in.number(), in.count(), in.text(), in.bytes())));
                case REMOVE -> store.removeBacklog(in.text(), in.number(), in.number());
                case RECORD ->
                    store.record(List.of(new ExceptionRecord(
                            in.number(),
                            in.text(),
                            Instant.parse(in.text()),
                            ExceptionRecord.Kind.valueOf(in.text()),
                            ExceptionRecord.Resolution.valueOf(in.text()),
                            requireNonNull(readMap(in)),
                            readMap(in),
                            readMap(in),
                            in.text(),
                            in.text(),
                            in.text(),
                            in.text())));
                case PUBLISH ->
                    store.publish(List.of(new Notification(
                            in.number(),
                            Instant.parse(in.text()),
                            Notification.Level.valueOf(in.text()),
                            in.text(),
                            (String) ValueCodec.read(in),
                            in.text(),
                            in.text())));
                case JOURNAL -> store.appendJournal(in.text(), in.number(), in.bytes());
                case CLEAR -> store.clearJournal(in.text());
                default -> throw new IllegalStateException("The note of a write holds the unknown edit " + tag);
            }
        }
    }

    private static void writeMap(Output out, @Nullable Map<String, ?> map) {
        out.number(map == null ? -1 : map.size());
        if (map != null) {
            map.forEach((name, value) -> ValueCodec.write(out.text(name), value));
        }
    }

    private static @Nullable Map<String, Object> readMap(Input in) {
        int size = in.count();
        Map<String, Object> map = new LinkedHashMap<>();
        for (int i = 0; i < size; i++) {
            map.put(in.text(), ValueCodec.read(in));
        }
        return size < 0 ? null : map;
    }

    private static Map<String, String> readTexts(Input in) {
        Map<String, String> texts = new LinkedHashMap<>();
        requireNonNull(readMap(in)).forEach((name, value) -> texts.put(name, (String) value));
        return texts;
    }
}

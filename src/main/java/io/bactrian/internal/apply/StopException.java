package io.bactrian.internal.apply;

import io.bactrian.Shape;
import io.bactrian.spi.ExceptionRecord;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change cannot be written, and its entity has to stop. The message gives the place, the cause and the remedy. */
public final class StopException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Shape shape;
    private final long sequence;
    private final transient @Nullable ExceptionRecord record;

    /** {@code sequence} is the number of the transaction that the entity stops on. */
    public StopException(Shape shape, long sequence, String message, @Nullable ExceptionRecord record) {
        super(message);
        this.shape = shape;
        this.sequence = sequence;
        this.record = record;
    }

    public Shape shape() {
        return shape;
    }

    public long sequence() {
        return sequence;
    }

    /** The row that caused it, if one did. */
    public Optional<ExceptionRecord> record() {
        return Optional.ofNullable(record);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}

package io.bactrian.internal.apply;

import io.bactrian.Shape;
import io.bactrian.spi.ExceptionRecord;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change cannot be written, and its entity has to stop. */
public final class StopException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Shape shape;
    private final long sequence;
    private final String reason;
    private final String remedy;
    private final transient @Nullable ExceptionRecord record;
    private boolean provisional;

    /** For a reason that includes its remedy. */
    public StopException(Shape shape, long sequence, String reason, @Nullable ExceptionRecord record) {
        this(shape, sequence, reason, "", record);
    }

    /** {@code sequence} is the number of the transaction that the entity stops on. */
    public StopException(Shape shape, long sequence, String reason, String remedy, @Nullable ExceptionRecord record) {
        super(remedy.isEmpty() ? reason : reason + " " + remedy);
        this.shape = shape;
        this.sequence = sequence;
        this.reason = reason;
        this.remedy = remedy;
        this.record = record;
    }

    public Shape shape() {
        return shape;
    }

    public long sequence() {
        return sequence;
    }

    /** The action, the place and the cause, in whole sentences. */
    public String reason() {
        return reason;
    }

    /** What the operator of a pipeline can do, in whole sentences. */
    public String remedy() {
        return remedy;
    }

    /** The row that caused it, if one did. */
    public Optional<ExceptionRecord> record() {
        return Optional.ofNullable(record);
    }

    /** Whether it comes from checking several transactions at once, so that an earlier one may be the cause. */
    public boolean isProvisional() {
        return provisional;
    }

    StopException provisional(boolean is) {
        provisional = is;
        return this;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}

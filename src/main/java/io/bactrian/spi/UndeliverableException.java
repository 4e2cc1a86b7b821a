package io.bactrian.spi;

/** A {@link ChangeSink} has learnt that the target refused a change which was added earlier. */
public final class UndeliverableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Delivery delivery;

    public UndeliverableException(Delivery delivery, RefusalException refusal) {
        super(refusal.getMessage(), refusal);
        this.delivery = delivery;
    }

    public Delivery delivery() {
        return delivery;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}

package io.bactrian.camel.internal.exchange.sql;

/** Stands for a value that the source did not send, where the user's expressions see it. It has no text. */
final class UnsentValue {
    static final UnsentValue VALUE = new UnsentValue();

    private UnsentValue() {}

    /** An expression tried to make text of it. */
    static final class Used extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Used() {
            super("the source did not send this value", null, false, false);
        }
    }

    @Override
    @SuppressWarnings("DoNotCallSuggester") // expressions call it, and must not get a text that could be stored
    public String toString() {
        throw new Used();
    }
}

package io.bactrian.camel.internal.exchange.rows;

import io.bactrian.internal.Values;

/** A field's text is no value of its column's type. The message has the column, the text and the form expected. */
public final class UnreadableCellException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int SHOWN = 60;

    UnreadableCellException(String column, String text, String expected) {
        super(Values.oneLine("column " + column + " cannot take \""
                + (text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text) + "\". Expected " + expected
                + "."));
    }
}

package io.bactrian.sources.internal.postgres;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.internal.source.UndecodableException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * How the bytes of the log and of COPY are read. Some encodings let a database hold bytes that the server cannot convert to
 * UTF-8, and at the first of them it ends the stream of all tables. Those are asked for unconverted, and decoded here.
 *
 * @param encoding what the server is asked to send
 */
record ServerText(String encoding, Charset charset) {
    static ServerText of(String serverEncoding) {
        if (serverEncoding.matches("WIN125\\d")) {
            return new ServerText(serverEncoding, Charset.forName("windows-" + serverEncoding.substring(3)));
        }
        return new ServerText(serverEncoding.equals("SQL_ASCII") ? serverEncoding : "UTF8", StandardCharsets.UTF_8);
    }

    /** The value of a shape's column that the server wrote as these bytes. */
    Object value(byte[] bytes, int from, int length, Shape shape, int position) {
        Column column = shape.columns().get(position);
        String text = new String(bytes, from, length, charset);
        if (text.indexOf('\uFFFD') >= 0 && !decodes(ByteBuffer.wrap(bytes, from, length))) {
            throw new UndecodableException(
                    "Cannot read " + shape.entity() + ": a value of its column " + column.name()
                            + " holds bytes that are no "
                            + charset.name() + ", in a database of the encoding " + encoding
                            + ". Mend that value at the source and resume, which reloads the entity.",
                    null);
        }
        return PostgresTypes.parse(text, column.type().kind());
    }

    /** Whether bytes are certainly sound UTF-8, so that {@link #value} cannot fail on any part of them. */
    boolean isUtf8(byte[] bytes) {
        return charset.equals(StandardCharsets.UTF_8) && new String(bytes, charset).indexOf('\uFFFD') < 0;
    }

    private boolean decodes(ByteBuffer bytes) {
        try {
            charset.newDecoder().decode(bytes);
            return true;
        } catch (CharacterCodingException e) {
            return false;
        }
    }

    /** Reads a name that ends with a zero byte. */
    String name(ByteBuffer message) {
        int from = message.position();
        int length = 0;
        while (message.get() != 0) {
            length++;
        }
        return new String(message.array(), message.arrayOffset() + from, length, charset);
    }
}

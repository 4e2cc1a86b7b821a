package io.bactrian.sources.internal.mysql;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;

/**
 * MySQL's binary JSON, written exactly as the server writes it for a query, so that the stream agrees with the snapshot.
 * The binlog client's own text differs in its doubles, times and binary strings.
 */
final class BinaryJson {
    private static final int LITERAL = 4;
    private static final int UINT16 = 6;
    private static final int UINT32 = 8;
    private static final int PLAIN_DIGITS = 15;
    private static final int WIDEST = 34;

    private final ByteBuffer in;
    private final StringBuilder out;

    private BinaryJson(byte[] binary) {
        this.in = ByteBuffer.wrap(binary).order(ByteOrder.LITTLE_ENDIAN);
        this.out = new StringBuilder(binary.length + 16);
    }

    static String text(byte[] binary) {
        if (binary.length == 0) {
            return "null";
        }
        BinaryJson json = new BinaryJson(binary);
        json.value(binary[0], 1);
        return json.out.toString();
    }

    private void value(int type, int at) {
        switch (type) {
            case 0, 1, 2, 3 -> container(type < 2, type % 2 == 0 ? 2 : 4, at);
            case LITERAL -> out.append(in.get(at) == 0 ? "null" : in.get(at) == 1 ? "true" : "false");
            case 5 -> out.append(in.getShort(at));
            case UINT16 -> out.append(Short.toUnsignedInt(in.getShort(at)));
            case 7 -> out.append(in.getInt(at));
            case UINT32 -> out.append(Integer.toUnsignedLong(in.getInt(at)));
            case 9 -> out.append(in.getLong(at));
            case 10 -> out.append(Long.toUnsignedString(in.getLong(at)));
            case 11 -> out.append(number(in.getDouble(at)));
            case 12 -> quote(new String(counted(at), StandardCharsets.UTF_8));
            case 15 -> opaque(in.get(at) & 0xFF, counted(at + 1));
            default -> throw new IllegalStateException("a JSON value in the binlog has the unknown type " + type);
        }
    }

    /** A count and a size, an entry for each key, and one for each value. {@code width} is that of counts and offsets. */
    private void container(boolean object, int width, int start) {
        int count = unsigned(start, width);
        int keys = start + 2 * width;
        int values = keys + (object ? count * (width + 2) : 0);
        out.append(object ? '{' : '[');
        for (int i = 0; i < count; i++) {
            out.append(i == 0 ? "" : ", ");
            if (object) {
                int key = keys + i * (width + 2);
                quote(new String(
                        in.array(), start + unsigned(key, width), unsigned(key + width, 2), StandardCharsets.UTF_8));
                out.append(": ");
            }
            int entry = values + i * (width + 1);
            int type = in.get(entry);
            boolean inline = type >= LITERAL && type <= (width == 2 ? UINT16 : UINT32);
            value(type, inline ? entry + 1 : start + unsigned(entry + 1, width));
        }
        out.append(object ? '}' : ']');
    }

    private int unsigned(int at, int width) {
        return width == 2 ? Short.toUnsignedInt(in.getShort(at)) : in.getInt(at);
    }

    /** Bytes after their length, which has seven bits in each of its own. */
    private byte[] counted(int start) {
        int length = 0;
        int at = start;
        do {
            length |= (in.get(at) & 0x7F) << (7 * (at - start));
        } while (in.get(at++) < 0);
        byte[] bytes = new byte[length];
        in.get(at, bytes);
        return bytes;
    }

    private void quote(String text) {
        out.append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c != '"' && c != '\\') {
                out.append(c);
            } else {
                int known = "\"\\\b\f\n\r\t".indexOf(c);
                out.append('\\')
                        .append(known >= 0 ? "\"\\bfnrt".substring(known, known + 1) : String.format("u%04x", (int) c));
            }
        }
        out.append('"');
    }

    /** The fewest digits that tell the double, with an exponent only where it is very large or very small. */
    private static String number(double value) {
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        double size = Math.abs(value);
        BigDecimal decimal = new BigDecimal(size == Double.MIN_VALUE ? "5e-324" : NumberOutput.toString(size, true))
                .stripTrailingZeros();
        String digits = decimal.unscaledValue().toString();
        int point = digits.length() - decimal.scale();
        if (point > -PLAIN_DIGITS && (point <= PLAIN_DIGITS || digits.length() > point)) {
            String plain = sign + decimal.toPlainString();
            if (plain.length() <= WIDEST) {
                return plain + (decimal.scale() > 0 ? "" : ".0");
            }
        }
        return sign + digits.charAt(0) + (digits.length() > 1 ? "." + digits.substring(1) : "") + "e" + (point - 1);
    }

    /** A value of one of the server's own types, by that type's code. */
    private void opaque(int type, byte[] bytes) {
        switch (type) {
            case 246 -> {
                byte[] digits = Arrays.copyOfRange(bytes, 2, bytes.length);
                out.append(AbstractRowsEventDataDeserializer.asBigDecimal(bytes[0], bytes[1], digits)
                        .toPlainString());
            }
            case 7, 10, 11, 12 ->
                quote(time(
                        type,
                        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getLong()));
            case 253 -> quote(new String(bytes, StandardCharsets.UTF_8));
            default ->
                quote("base64:type" + type + ":"
                        + Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes));
        }
    }

    private static String time(int type, long packed) {
        long whole = Math.abs(packed) >> 24;
        long months = whole >> 22;
        String date = String.format(Locale.ROOT, "%04d-%02d-%02d", months / 13, months % 13, whole >> 17 & 31);
        String clock = String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%06d",
                whole >> 12 & (type == 11 ? 1023 : 31),
                whole >> 6 & 63,
                whole & 63,
                Math.abs(packed) & 0xFFFFFF);
        return type == 10 ? date : type == 11 ? (packed < 0 ? "-" : "") + clock : date + " " + clock;
    }
}

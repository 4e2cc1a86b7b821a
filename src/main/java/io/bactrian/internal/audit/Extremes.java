package io.bactrian.internal.audit;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ordinary values of a type that are hardest to hold. NaN, the infinities and dates past 9999 are not among them. */
final class Extremes {
    private static final Pattern MYSQL_INTEGER =
            Pattern.compile("(tiny|small|medium|big|)int(?:\\(\\d+\\))?( unsigned)?.*");
    private static final Map<String, Integer> BITS = Map.of("tiny", 8, "small", 16, "medium", 24, "", 32, "big", 64);
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Map<String, Integer> MYSQL_BYTES =
            Map.of("tinytext", 255, "tinyblob", 255, "text", 65_535, "blob", 65_535);

    /** Above the 64 KiB at which several products have a limit that is no declared size. */
    private static final int LONG = 70_000;

    private static final int LONGEST = 1 << 20;

    private Extremes() {}

    record Range(BigInteger least, BigInteger most) {
        static Range of(int bits, boolean unsigned) {
            BigInteger half = BigInteger.ONE.shiftLeft(bits - 1);
            BigInteger least = unsigned ? BigInteger.ZERO : half.negate();
            return new Range(least, least.add(half.shiftLeft(1)).subtract(BigInteger.ONE));
        }

        boolean holds(Range other) {
            return least.compareTo(other.least) <= 0 && most.compareTo(other.most) >= 0;
        }
    }

    /** Empty unless it is a type of whole numbers. MySQL has more of them than there are kinds. */
    static Optional<Range> range(ColumnType type) {
        Matcher integer = MYSQL_INTEGER.matcher(type.declaration());
        if (isMySql(type) && type.kind() != Kind.BOOLEAN && integer.matches()) {
            return Optional.of(Range.of(BITS.getOrDefault(integer.group(1), 64), integer.group(2) != null));
        } else if (isMySql(type) && type.declaration().startsWith("year")) {
            return Optional.of(new Range(BigInteger.ZERO, BigInteger.valueOf(2155)));
        }
        return switch (type.kind()) {
            case SMALLINT -> Optional.of(Range.of(Short.SIZE, false));
            case INTEGER -> Optional.of(Range.of(Integer.SIZE, false));
            case BIGINT -> Optional.of(Range.of(Long.SIZE, false));
            default -> Optional.empty();
        };
    }

    /** {@code room} is the size of the column that they are meant for, which an unlimited value has to exceed. */
    static List<?> of(ColumnType type, int room) {
        Optional<Range> range = range(type);
        if (range.isPresent()) {
            return List.of(new BigDecimal(range.get().most), new BigDecimal(range.get().least));
        }
        int size = isMySql(type) ? MYSQL_BYTES.getOrDefault(name(type), type.size()) : type.size();
        int length = Math.min(LONGEST, size >= 0 ? size : Math.max(LONG, Math.min(LONGEST, room) + 1));
        // MySQL's own points in time end in 2038.
        LocalDate last = LocalDate.of(isMySql(type) && type.kind() == Kind.INSTANT ? 2037 : 9999, 12, 30);
        return switch (type.kind()) {
            case BOOLEAN -> List.of(true, false);
            case DECIMAL -> List.of(nines(type));
            case REAL -> List.of(-Float.MAX_VALUE, (float) Math.PI);
            case DOUBLE -> List.of(-Double.MAX_VALUE, Math.PI);
            case CHAR, TEXT -> texts(type, length);
            case JSON -> List.of('"' + "x".repeat(length) + '"');
            case BINARY -> List.<Object>of(bytes(length));
            case BITS -> List.of("1".repeat(length));
            case DATE -> List.of(last);
            case TIME -> List.of(time(type));
            case TIMESTAMP -> List.of(last.atTime(time(type)));
            case INSTANT -> List.of(last.atTime(time(type)).atOffset(ZoneOffset.UTC));
            case UUID -> List.of(new UUID(-1, -1));
            default -> List.of();
        };
    }

    static boolean isMySql(ColumnType type) {
        return type.origin().equals("mysql");
    }

    private static String name(ColumnType type) {
        return type.declaration().replaceFirst("(?s)[( ].*", "");
    }

    private static BigDecimal nines(ColumnType type) {
        int digits = type.size() > 0 ? type.size() : 140;
        return new BigDecimal(
                new BigInteger("9".repeat(digits)),
                type.size() > 0 && type.scale() != ColumnType.UNLIMITED ? type.scale() : digits / 2);
    }

    private static List<String> texts(ColumnType type, int length) {
        if (!isMySql(type)) {
            return List.of("x".repeat(length), Character.toString(0x1F42B));
        }
        // Its character set is not known here.
        List<String> labels = LABEL.matcher(type.declaration())
                .results()
                .map(label -> label.group(1).replace("''", "'"))
                .toList();
        return switch (name(type)) {
            case "enum" -> labels;
            case "set" -> List.of(String.join(",", labels));
            default -> List.of("x".repeat(length));
        };
    }

    private static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) 0xff);
        return bytes;
    }

    private static LocalTime time(ColumnType type) {
        int digits = type.scale() < 0 ? 6 : Math.min(9, type.scale());
        return LocalTime.of(23, 59, 59, 1_000_000_000 - (int) Math.pow(10, 9 - digits));
    }
}

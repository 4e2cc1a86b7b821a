package io.bactrian.internal.mapping;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which types are wider forms of others, so that converting a column changes none of its values. */
public final class Widths {
    private static final Pattern MYSQL_INTEGER = Pattern.compile("(tiny|small|medium|big|)int\\b.*");
    private static final Map<String, Integer> MYSQL_BITS =
            Map.of("tiny", 8, "small", 16, "medium", 24, "", 32, "big", 64);

    /** An integer's range: the bits of its largest value, and whether it may be negative. */
    private record Range(int bits, boolean signed) {}

    private Widths() {}

    /** Whether every value of {@code narrow} is the same value in {@code wide}. */
    public static boolean holds(ColumnType wide, ColumnType narrow) {
        Range from = range(narrow);
        Range to = range(wide);
        if (to.bits > 0) {
            return from.bits > 0 && to.bits >= from.bits && (to.signed || !from.signed);
        } else if (from.bits > 0) {
            return wide.kind() == Kind.DECIMAL
                    && (wide.size() < 0 || wide.size() - Math.max(0, wide.scale()) > from.bits * Math.log10(2));
        } else if (wide.kind() != narrow.kind()) {
            return false;
        }
        return switch (wide.kind()) {
            case DECIMAL ->
                wide.size() < 0
                        || (narrow.size() >= 0
                                && atLeast(wide.scale(), narrow.scale())
                                && wide.size() - wide.scale() >= narrow.size() - narrow.scale());
            case CHAR, TEXT, BINARY -> atLeast(wide.size(), narrow.size());
            case TIME, TIMESTAMP, INSTANT -> atLeast(wide.scale(), narrow.scale());
            default -> wide.equals(narrow);
        };
    }

    /** Whether a source's change of type leaves every value as it is. MySQL pads a {@code binary(n)} to its new length. */
    public static boolean keepsValues(ColumnType old, ColumnType now) {
        return old.equals(now)
                || (holds(now, old)
                        && !(now.kind() == Kind.BINARY && now.declaration().startsWith("binary(")));
    }

    private static boolean atLeast(int limit, int other) {
        return limit == ColumnType.UNLIMITED || (other != ColumnType.UNLIMITED && limit >= other);
    }

    private static Range range(ColumnType type) {
        Matcher name = MYSQL_INTEGER.matcher(type.declaration());
        if (type.origin().equals("mysql") && name.matches()) {
            boolean signed = !type.declaration().contains("unsigned");
            return new Range(MYSQL_BITS.getOrDefault(name.group(1), 0) - (signed ? 1 : 0), signed);
        }
        return new Range(
                switch (type.kind()) {
                    case SMALLINT -> 15;
                    case INTEGER -> 31;
                    case BIGINT -> 63;
                    default -> 0;
                },
                true);
    }
}

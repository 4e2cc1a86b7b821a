package io.bactrian.catalog.jdbc;

import io.bactrian.ColumnType;
import io.bactrian.spi.TableColumn;
import java.math.BigDecimal;

/** The part of {@link Fit} for numbers. A float stands for the shortest decimal that prints it, so 0.1 stays 0.1. */
final class NumberFit {
    private static final int MAX_EXPONENT = 200_000;

    private NumberFit() {}

    static Long integer(TableColumn column, Object value) {
        long number;
        try {
            number = value instanceof Long given
                    ? given
                    : exact(column, number(column, value)).longValueExact();
        } catch (ArithmeticException e) {
            throw Fit.notA(column, "a whole number in the column's range");
        }
        boolean fits =
                switch (column.type().kind()) {
                    case SMALLINT -> number == (short) number;
                    case INTEGER -> number == (int) number;
                    default -> true;
                };
        if (!fits) {
            throw Fit.refuse(column, "it is out of the column's range");
        }
        return value instanceof Long same ? same : Long.valueOf(number);
    }

    static Object decimal(TableColumn column, Object value) {
        Number number = number(column, value);
        if (special(number)) {
            return number.doubleValue();
        }
        BigDecimal decimal = exact(column, number);
        int size = column.type().size();
        int scale = column.type().scale();
        if (size < 0) {
            return decimal;
        } else if (scale == ColumnType.UNLIMITED) {
            if (decimal.stripTrailingZeros().precision() > size) {
                throw Fit.refuse(column, "it has more than " + size + " digits");
            }
            return decimal;
        }
        if (decimal.scale() > scale
                && decimal.signum() != 0
                && decimal.stripTrailingZeros().scale() > scale) {
            throw Fit.refuse(column, "it has more than " + scale + " digits after the point");
        } else if (decimal.signum() != 0 && decimal.precision() - decimal.scale() > size - scale) {
            throw Fit.refuse(column, "it has more than " + (size - scale) + " digits before the point");
        }
        return decimal.setScale(scale, java.math.RoundingMode.UNNECESSARY);
    }

    static Float real(TableColumn column, Object value) {
        if (value instanceof Float same) {
            return same;
        }
        Number number = number(column, value);
        Float narrow = number.floatValue();
        checkSame(column, number, narrow);
        return narrow;
    }

    static Double doubles(TableColumn column, Object value) {
        if (value instanceof Double same) {
            return same;
        }
        Number number = number(column, value);
        Double narrow = Double.valueOf(number.toString());
        checkSame(column, number, narrow);
        return narrow;
    }

    private static void checkSame(TableColumn column, Number given, Number held) {
        if (special(given)) {
            return;
        }
        BigDecimal wanted = exact(column, given);
        boolean same = !special(held)
                && (wanted.compareTo(exact(column, held)) == 0
                        || wanted.compareTo(new BigDecimal(held.doubleValue())) == 0
                        || (given instanceof Double wide && wide == held.doubleValue()));
        if (!same) {
            throw Fit.refuse(column, "the column's floating point would round it");
        }
    }

    private static Number number(TableColumn column, Object value) {
        if (value instanceof Number number) {
            return number;
        } else if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (!(value instanceof String text)) {
            throw Fit.notA(column, "a number");
        } else if (text.equals("NaN") || text.equals("Infinity") || text.equals("-Infinity")) {
            return Double.valueOf(text);
        }
        try {
            return new BigDecimal(value.toString());
        } catch (NumberFormatException e) {
            throw Fit.notA(column, "a number");
        }
    }

    private static boolean special(Number number) {
        return (number instanceof Double || number instanceof Float) && !Double.isFinite(number.doubleValue());
    }

    private static BigDecimal exact(TableColumn column, Number number) {
        if (special(number)) {
            throw Fit.notA(column, "a finite number");
        }
        BigDecimal decimal = number instanceof BigDecimal same ? same : new BigDecimal(number.toString());
        if (decimal.scale() > MAX_EXPONENT || decimal.scale() < -MAX_EXPONENT) {
            throw Fit.refuse(column, "it is out of the column's range");
        }
        return decimal;
    }
}

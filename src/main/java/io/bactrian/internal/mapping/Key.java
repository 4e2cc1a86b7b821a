package io.bactrian.internal.mapping;

import io.bactrian.Row;
import io.bactrian.internal.Values;
import java.text.Normalizer;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of some columns of a row, none of them NULL, within a scope such as a table or an index. */
public final class Key {
    private static final Pattern ACCENTS = Pattern.compile("\\p{M}+");

    private final String scope;
    private final Object[] identities;
    private final int hash;

    private Key(String scope, Object[] identities) {
        this.scope = scope;
        this.identities = identities;
        this.hash = 31 * scope.hashCode() + Arrays.hashCode(identities);
    }

    /** The key that these columns of a row hold; null if one of them is NULL or unknown. */
    public static @Nullable Key of(String scope, Image row, int[] columns) {
        Object[] identities = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            Object value = row.get(columns[i]);
            if (value == null || value == Row.ABSENT) {
                return null;
            }
            identities[i] = Values.identity(value);
        }
        return new Key(scope, identities);
    }

    public boolean isIn(String other) {
        return scope.equals(other);
    }

    /** The key that stands for all which a lenient collation may call equal to this one. */
    public Key folded() {
        Object[] folded = identities.clone();
        for (int i = 0; i < folded.length; i++) {
            if (folded[i] instanceof String text) {
                folded[i] = ACCENTS.matcher(Normalizer.normalize(text, Normalizer.Form.NFKD))
                        .replaceAll("")
                        .toUpperCase(Locale.ROOT)
                        .stripTrailing();
            }
        }
        return new Key(scope, folded);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key
                && hash == key.hash
                && scope.equals(key.scope)
                && Arrays.equals(identities, key.identities);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}

package io.bactrian.spi;

import java.util.List;

/**
 * A primary key, unique constraint or unique index that the target enforces.
 *
 * @param columns its columns; may be empty if it is not plain
 * @param plain whether two rows collide exactly when these columns are equal and not NULL. Not so with a predicate, an
 *     expression, a prefix, or NULLs that count as equal
 * @param deferrable whether it can be checked as late as the commit
 */
public record UniqueIndex(String name, List<String> columns, boolean plain, boolean deferrable) {}

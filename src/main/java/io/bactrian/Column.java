package io.bactrian;

/** A column of a source table. */
public record Column(String name, ColumnType type) {}

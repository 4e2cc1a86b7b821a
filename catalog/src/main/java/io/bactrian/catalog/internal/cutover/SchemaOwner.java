package io.bactrian.catalog.internal.cutover;

/** An end of a pipeline whose table definitions a cutover can read. */
public interface SchemaOwner {
    /** Connects. The caller closes it. */
    SchemaDatabase openSchema();
}

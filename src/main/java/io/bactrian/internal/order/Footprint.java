package io.bactrian.internal.order;

/**
 * What a change touches. Two changes may swap places, or run at once, unless one claims what the other claims or uses.
 * A resource is any value with {@code equals}: a row, a unique value, a whole table.
 */
public interface Footprint {
    /** The change alters the resource. */
    void claim(Object resource);

    /** The change relies on the resource, as others may at the same time. */
    void use(Object resource);
}

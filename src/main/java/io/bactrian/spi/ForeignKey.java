package io.bactrian.spi;

import java.util.List;

/**
 * A foreign key that the target enforces. Tables are named by {@link Table#id}.
 *
 * @param deleteCascades whether deleting a parent deletes or changes its children
 * @param updateCascades whether changing a parent's key changes its children
 */
public record ForeignKey(
        String name,
        String child,
        List<String> childColumns,
        String parent,
        List<String> parentColumns,
        boolean deleteCascades,
        boolean updateCascades) {}

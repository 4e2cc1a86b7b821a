package io.bactrian.catalog;

import java.util.ServiceLoader;

/** A target's contribution to the {@link Catalog}, found by {@link ServiceLoader}. */
public interface TargetProvider {
    CatalogEntry entry();

    /** What the target's errors mean. By default none is a duplicate. */
    default ErrorClassifier errors() {
        return ErrorClassifier.classifier().build();
    }
}

package io.bactrian.internal.apply;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What earlier attempts at a write found out. One thread uses it. */
public final class Hints {
    /** Entities whose last keys held conflicts. Their next are looked up first, which is cheaper than a failed write. */
    final Set<String> contested = new HashSet<>();

    /** On a target without savepoints, the attempts of this write that are known to fail. */
    final Map<Object, Failure> failed = new HashMap<>();

    /** The steps, by number, that a check refused after they were written, and why. The next attempt refuses them at once. */
    final Map<Long, String> refused = new HashMap<>();

    @Nullable
    String loaderFailure;

    /** Call it when the changes to apply are no longer the same. */
    public void forgetAttempts() {
        failed.clear();
        refused.clear();
    }

    /** Why this write could not use the bulk loader, if so. The next write tries the loader again. */
    public Optional<String> takeLoaderFailure() {
        Optional<String> failure = Optional.ofNullable(loaderFailure);
        loaderFailure = null;
        return failure;
    }
}

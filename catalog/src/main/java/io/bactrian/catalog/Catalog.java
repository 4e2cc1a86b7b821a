package io.bactrian.catalog;

import static java.util.Objects.requireNonNull;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.jdbc.Dialect;
import io.bactrian.internal.Values;
import io.bactrian.spi.OutageException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import javax.sql.DataSource;

/** Every target that Bactrian knows, and those that {@link TargetProvider}s on the class path add. */
public final class Catalog {
    private final Map<String, TargetProvider> providers = new TreeMap<>();

    private Catalog(Set<ClassLoader> loaders) {
        NoDuplicates.ENTRIES.forEach(entry -> providers.put(entry.id(), () -> entry));
        for (ClassLoader loader : loaders) {
            for (TargetProvider provider : ServiceLoader.load(TargetProvider.class, loader)) {
                providers.merge(provider.entry().id(), provider, Catalog::preferUsers);
            }
        }
    }

    /** Looks for providers beside this class, and with the thread's class loader. Keep the result. */
    public static Catalog load() {
        Set<ClassLoader> loaders = new LinkedHashSet<>();
        loaders.add(Catalog.class.getClassLoader());
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        if (context != null && sharesApi(context)) {
            loaders.add(context);
        }
        return new Catalog(loaders);
    }

    /** All entries, by support and then by id. */
    public List<CatalogEntry> entries() {
        return providers.values().stream()
                .map(TargetProvider::entry)
                .sorted(Comparator.comparing(CatalogEntry::support))
                .toList();
    }

    /** The entry with this id or name, in any letter case. */
    public Optional<CatalogEntry> find(String id) {
        String sought = id.strip();
        return entries().stream()
                .filter(entry ->
                        entry.id().equalsIgnoreCase(sought) || entry.name().equalsIgnoreCase(sought))
                .findFirst();
    }

    /**
     * As {@link #find}.
     *
     * @throws ConfigurationException if there is none
     */
    public CatalogEntry entry(String id) {
        return find(id).orElseThrow(() -> new ConfigurationException("The catalog has no target \"" + Values.oneLine(id)
                + "\". Use one of: " + String.join(", ", providers.keySet()) + "."));
    }

    /**
     * The entry of the product behind a data source, which is asked for one connection.
     *
     * @throws OutageException if it cannot be reached
     * @throws ConfigurationException if it refuses the login, or the product is unknown
     */
    public CatalogEntry entry(DataSource dataSource) {
        return new JdbcTarget("the data source", dataSource, this, null).entry();
    }

    /**
     * The classifier of a target's errors.
     *
     * @throws ConfigurationException if there is no such target
     */
    public ErrorClassifier errors(String id) {
        return provider(id).errors();
    }

    /** What an error of this target means, however it is wrapped. */
    public Verdict classify(String id, Throwable error) {
        return errors(id).classify(error);
    }

    TargetProvider provider(String id) {
        return requireNonNull(providers.get(entry(id).id()));
    }

    /** The SQL targets, by id. */
    public List<Dialect> dialects() {
        return providers.values().stream()
                .filter(Dialect.class::isInstance)
                .map(Dialect.class::cast)
                .toList();
    }

    private static TargetProvider preferUsers(TargetProvider first, TargetProvider second) {
        return first.getClass().getName().startsWith("io.bactrian.") ? second : first;
    }

    private static boolean sharesApi(ClassLoader loader) {
        try {
            return loader.loadClass(TargetProvider.class.getName()) == TargetProvider.class;
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}

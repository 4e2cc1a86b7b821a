package io.bactrian.camel.internal;

import io.bactrian.ConfigurationException;
import io.bactrian.catalog.JdbcTarget;
import io.bactrian.internal.options.Spelling;
import io.bactrian.spi.Target;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.component.jdbc.JdbcEndpoint;
import org.jspecify.annotations.Nullable;

/** Finds the target that a stock endpoint stands for. */
public final class Targets {
    private Targets() {}

    /** {@code product} is the catalog's id, where the user names it. Nothing is connected yet. */
    public static Target open(CamelContext context, String uri, Map<String, Object> options, @Nullable String product) {
        String scheme = StockEndpoints.scheme(uri);
        if (!scheme.equals("jdbc")) {
            throw new ConfigurationException("Bactrian cannot write to " + scheme
                    + ": endpoints. Use bactrian:jdbc:<the name of a DataSource>.");
        }
        String name = uri.substring(scheme.length() + 1).replaceFirst("^//", "");
        Set<String> known =
                context.getRegistry().findByTypeWithName(DataSource.class).keySet();
        if (!known.contains(name)
                && !name.matches("(?i)default|dataSource")
                && context.getRegistry().lookupByName(name) == null) {
            throw new ConfigurationException(
                    "There is no DataSource named " + name + "." + Spelling.suggestion(name, known)
                            + " Declare one, such as a com.zaxxer.hikari.HikariDataSource, under beans.");
        }
        return JdbcTarget.of(
                name, ((JdbcEndpoint) StockEndpoints.create(context, uri, options)).getDataSource(), product);
    }
}

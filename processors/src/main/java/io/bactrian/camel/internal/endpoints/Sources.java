package io.bactrian.camel.internal.endpoints;

import io.bactrian.ConfigurationException;
import io.bactrian.internal.options.Spelling;
import io.bactrian.sources.internal.capture.SourceConnector;
import io.bactrian.sources.internal.capture.SourceKind;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.camel.CamelContext;

/** The kinds of source, by the scheme of their stock endpoint. Debezium's classes load only once one is used. */
public final class Sources {
    private Sources() {}

    /** Checks a source's options, and returns what makes its connector once the pipeline's name is known. */
    public static Function<String, SourceConnector> prepare(
            CamelContext context, String uri, Map<String, Object> options) {
        String scheme = StockEndpoints.scheme(uri);
        List<SourceKind> kinds = SourceKind.all();
        SourceKind kind = kinds.stream()
                .filter(each -> each.scheme().equals(scheme))
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("Bactrian cannot read from " + scheme + ": endpoints."
                        + (scheme.contains("maria")
                                ? " MariaDB is read with debezium-mysql."
                                : Spelling.suggestion(
                                        scheme,
                                        kinds.stream().map(SourceKind::scheme).toList()))));
        StockEndpoints.component(context, scheme);
        return kind.prepare(DebeziumEndpoints.options(context, uri, options));
    }
}

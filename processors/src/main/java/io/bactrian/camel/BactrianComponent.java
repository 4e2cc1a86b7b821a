package io.bactrian.camel;

import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.KameletOptions;
import io.bactrian.camel.internal.endpoints.SimpleColumns;
import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.TargetOptionNames;
import io.bactrian.camel.internal.endpoints.Targets;
import io.bactrian.camel.internal.endpoints.UriPasswords;
import io.bactrian.internal.options.TargetOptions;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.util.PropertiesHelper;
import org.jspecify.annotations.Nullable;

/** Creates {@code bactrian:} endpoints, each in front of a stock one: {@code bactrian:debezium-postgres:shop}. */
@Component("bactrian")
public final class BactrianComponent extends DefaultComponent {
    /** Options hold regular expressions and passwords, whose {@code +} and {@code %} must not be decoded. */
    @Override
    public boolean useRawUri() {
        return true;
    }

    @Override
    public Endpoint createEndpoint(String uri, @Nullable Map<String, Object> properties) throws Exception {
        Map<String, Object> given = new LinkedHashMap<>(properties == null ? Map.of() : properties);
        return super.createEndpoint(UriPasswords.extract(uri, given), given);
    }

    @Override
    protected Endpoint createEndpoint(String uri, String path, Map<String, Object> parameters) throws Exception {
        KameletOptions.addTo(parameters, getCamelContext());
        KameletOptions.keepBeans(getCamelContext());
        String remaining = StockEndpoints.withPath(getCamelContext(), path, parameters);
        BactrianEndpoint endpoint = new BactrianEndpoint(uri, this, remaining);
        parameters.forEach((name, value) -> {
            if (value instanceof Collection) {
                throw new ConfigurationException(
                        "The option " + name + " of bactrian:" + remaining + " is given twice. Keep one.");
            }
        });
        // Binding would read a leading # or braces in a password as a reference.
        take(parameters, "databasePassword").ifPresent(endpoint::setDatabasePassword);
        take(parameters, "databaseSslpassword").ifPresent(endpoint::setDatabaseSslpassword);
        take(parameters, "mongodbPassword").ifPresent(endpoint::setMongodbPassword);
        take(parameters, "mongodbConnectionString").ifPresent(endpoint::setMongodbConnectionString);
        take(parameters, "pipeline").map(String::strip).ifPresent(endpoint::setPipeline);
        if (!endpoint.isSource()) {
            // Without the component, each of its options would be called unknown.
            Set<String> stock = Targets.endpointOptions(getCamelContext(), endpoint.delegateScheme());
            take(parameters, "product").map(String::strip).ifPresent(endpoint::setProduct);
            take(parameters, "notifyUri").map(String::strip).ifPresent(endpoint::setNotifyUri);
            take(parameters, "upsertUri").map(String::strip).ifPresent(endpoint::setUpsertUri);
            for (String name : Targets.settings(endpoint.delegateScheme())) {
                take(parameters, name)
                        .ifPresent(
                                value -> endpoint.getConfiguration().settings().put(name, value.strip()));
            }
            Map<String, Object> own = new LinkedHashMap<>(parameters);
            own.keySet()
                    .removeIf(name -> stock.contains(name.split("\\.", 2)[0])
                            || StockEndpoints.isInFamily(getCamelContext(), endpoint.delegateScheme(), name));
            parameters.keySet().removeAll(own.keySet());
            configure(endpoint, own);
        } else {
            refuseTargetOptions(endpoint, parameters);
        }
        endpoint.delegateOptions().putAll(parameters);
        parameters.clear();
        return endpoint;
    }

    /** The nearest of the source's own options would be a misleading answer. */
    private void refuseTargetOptions(BactrianEndpoint source, Map<String, Object> options) {
        Set<String> stock = StockEndpoints.optionsOf(getCamelContext(), source.delegateScheme());
        for (String name : options.keySet()) {
            if (!stock.contains(name) && TargetOptionNames.contains(getCamelContext(), name)) {
                throw new ConfigurationException("The option " + name + " is a target's, and bactrian:"
                        + source.getDelegateUri() + " is a source. Move it to the route's target, as in"
                        + " bactrian:jdbc:warehouse?" + name + "=...");
            }
        }
    }

    private void configure(BactrianEndpoint endpoint, Map<String, Object> options) throws Exception {
        Map<String, String> texts = new LinkedHashMap<>();
        options.forEach((name, value) -> texts.put(name, value.toString()));
        Targets.check(endpoint.delegateScheme(), TargetOptions.parse(texts, SimpleColumns.compiler(getCamelContext())));
        endpoint.getConfiguration()
                .families()
                .forEach((prefix, members) -> members.putAll(PropertiesHelper.extractProperties(options, prefix)));
        options.replaceAll((name, value) -> value.toString().strip());
        setProperties(endpoint, options);
    }

    private static Optional<String> take(Map<String, Object> parameters, String name) {
        return Optional.ofNullable(parameters.remove(name)).map(Object::toString);
    }
}

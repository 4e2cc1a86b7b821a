package io.bactrian.app;

import io.bactrian.app.internal.api.ApiServer;
import java.util.Properties;
import java.util.Set;
import javax.sql.DataSource;
import org.apache.camel.CamelContext;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** A user's own Camel application, with the API switched on by properties alone. */
public final class Host implements AutoCloseable {
    public final CamelContext context = new DefaultCamelContext();
    private final Properties properties = new Properties();

    public Host() {
        set("bactrian.api.enabled", "true").set("bactrian.api.port", "0");
        context.getPropertiesComponent().setInitialProperties(properties);
    }

    public Host set(String name, String value) {
        properties.setProperty(name, value);
        return this;
    }

    public String start() {
        context.start();
        return ApiServer.of(context).orElseThrow().url();
    }

    public Rest start(Shop shop, String... options) throws Exception {
        return load(shop, "route.yaml", shop.yaml(options)).streaming();
    }

    public Rest load(Shop shop, String file, String text) throws Exception {
        PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromString(file, text));
        return new Rest(start(), shop.name);
    }

    @Override
    public void close() throws Exception {
        Set<DataSource> pools = context.getRegistry().findByType(DataSource.class);
        context.stop();
        for (DataSource pool : pools) {
            if (pool instanceof AutoCloseable closeable) {
                closeable.close();
            }
        }
    }
}

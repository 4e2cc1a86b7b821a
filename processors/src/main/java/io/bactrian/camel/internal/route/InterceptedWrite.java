package io.bactrian.camel.internal.route;

import io.bactrian.camel.internal.endpoints.StockEndpoints;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.RuntimeCamelException;
import org.apache.camel.spi.InterceptSendToEndpoint;
import org.apache.camel.support.DefaultInterceptSendToEndpoint;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ProcessorEndpoint;
import org.apache.camel.support.service.ServiceHelper;

/**
 * Puts a write behind what intercepts the stock endpoint that it stands for: {@code interceptSendToEndpoint}, and the
 * mocks of Camel's tests. They see each exchange once, as it came, and may skip the write.
 */
final class InterceptedWrite {
    /** Making an endpoint of one of these connects to nothing, unless it has a client of its own. */
    private static final Set<String> WRAPPED = Set.of("sql", "jdbc", "mongodb");

    private static final Set<String> OWN_CLIENT = Set.of("hosts", "connectionUriString");

    private InterceptedWrite() {}

    /** A started producer that ends in {@code write}; nothing if the endpoint is not intercepted. */
    static Optional<Producer> of(TargetRequest request, Processor write) {
        CamelContext context = request.context();
        if (!WRAPPED.contains(StockEndpoints.kind(context, request.scheme()))
                || !Collections.disjoint(request.options().keySet(), OWN_CLIENT)) {
            return Optional.empty();
        }
        // Camel tells what intercepts an endpoint only by decorating it in its registry.
        Endpoint stock = context.getEndpoint(uri(request));
        Endpoint own = new ProcessorEndpoint(stock.getEndpointUri(), context, write);
        if (stock instanceof InterceptSendToEndpoint intercepted) {
            DefaultInterceptSendToEndpoint alike = new DefaultInterceptSendToEndpoint(own, intercepted.isSkip());
            alike.setOnWhen(intercepted.getOnWhen());
            alike.setBefore(intercepted.getBefore());
            alike.setAfter(intercepted.getAfter());
            own = alike;
        } else if (context.getCamelContextExtension()
                .getAutoMockInterceptStrategies()
                .isEmpty()) {
            return Optional.empty();
        }
        try {
            Producer producer =
                    PluginHelper.getInternalProcessorFactory(context).createAsyncProducer(own);
            ServiceHelper.startService(producer);
            return Optional.of(producer);
        } catch (Exception e) {
            throw RuntimeCamelException.wrapRuntimeException(e);
        }
    }

    /** The URI that the route would have without Bactrian. */
    private static String uri(TargetRequest request) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        request.options().forEach((name, value) -> {
            String text = String.valueOf(value);
            query.add(name + "=" + (text.matches("(?s).*[&+%].*") ? "RAW(" + text + ")" : text));
        });
        return request.uri() + query;
    }
}

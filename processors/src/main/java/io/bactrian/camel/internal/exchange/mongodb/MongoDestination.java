package io.bactrian.camel.internal.exchange.mongodb;

import io.bactrian.Change;
import io.bactrian.ConfigurationException;
import io.bactrian.camel.internal.endpoints.MongoEndpoints;
import io.bactrian.camel.internal.endpoints.TargetRequest;
import io.bactrian.camel.internal.endpoints.Targets;
import io.bactrian.camel.internal.exchange.rows.Bodies;
import io.bactrian.camel.internal.exchange.rows.ChangeMaker;
import io.bactrian.camel.internal.exchange.rows.ExchangeSession;
import io.bactrian.camel.internal.exchange.rows.RowDestination;
import io.bactrian.camel.internal.exchange.rows.TargetTables;
import io.bactrian.catalog.internal.envelope.Event;
import io.bactrian.spi.Target;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.mongodb.MongoDbConstants;
import org.apache.camel.component.mongodb.MongoDbEndpoint;
import org.bson.Document;
import org.bson.codecs.configuration.CodecRegistry;
import org.jspecify.annotations.Nullable;

/**
 * A {@code mongodb:} endpoint's insert. Bodies become documents as they do there, and the MongoDB target writes them, since
 * the stock producer can take part in no transaction and cannot take a write back.
 */
public final class MongoDestination implements RowDestination {
    private final Target target;
    private final MongoDbEndpoint endpoint;
    private final CodecRegistry codecs;

    public MongoDestination(TargetRequest request) {
        target = Targets.open(request);
        endpoint = (MongoDbEndpoint) request.endpoint();
        codecs = MongoEndpoints.codecs(request, endpoint);
    }

    @Override
    public Target target() {
        return target;
    }

    @Override
    public List<?> items(Exchange exchange, Bodies bodies) {
        refuseOtherWork(exchange.getIn());
        Optional<List<?>> changes = bodies.changes(exchange);
        if (changes.isPresent()) {
            return changes.get();
        }
        Object body = Bodies.loaded(exchange);
        List<Document> documents = new ArrayList<>();
        for (Object item : body instanceof Collection<?> many
                ? many
                : body instanceof Object[] array ? Arrays.asList(array) : Collections.singleton(body)) {
            Document document = exchange.getContext().getTypeConverter().tryConvertTo(Document.class, exchange, item);
            if (document == null) {
                throw new IllegalArgumentException("Cannot write "
                        + (item == null ? "null" : "a " + item.getClass().getName()) + " to \"" + target.name()
                        + "\". The body must be a Document, a Map, a JSON object, or a list of them.");
            }
            documents.add(document);
        }
        return documents;
    }

    private void refuseOtherWork(Message message) {
        Object operation = message.getHeader(MongoDbConstants.OPERATION_HEADER, endpoint.getOperation(), Object.class);
        if (operation != null && !operation.toString().equals("insert")) {
            throw new ConfigurationException("The operation " + operation + " has no duplicates to decide on."
                    + " Use operation=insert, or the stock endpoint.");
        }
        for (String header : List.of(MongoDbConstants.DATABASE, MongoDbConstants.COLLECTION)) {
            if (endpoint.isDynamicity() && message.getHeader(header) != null) {
                throw new ConfigurationException("The header " + header
                        + " is not followed by bactrian:mongodb:. Use toD, with the name in the URI.");
            }
        }
    }

    private static boolean areDocuments(List<?> items) {
        return items.stream().noneMatch(item -> item instanceof Change || item instanceof Event);
    }

    @Override
    public ChangeMaker intake(Exchange exchange, List<?> items, TargetTables tables) {
        return areDocuments(items)
                ? new MongoRows(items, codecs, tables)
                : RowDestination.super.intake(exchange, items, tables);
    }

    @Override
    public ExchangeSession visit(Exchange exchange, List<?> items, Function<Change, @Nullable Object> bodies) {
        MongoSession session = new MongoSession(target.open(), areDocuments(items));
        Object body = exchange.getIn().getBody();
        return ExchangeSession.of(session, () -> {
            List<Object> ids = session.committed().stream()
                    .map(change -> MongoRows.id(change, codecs))
                    .toList();
            if (body instanceof Collection || body instanceof Object[]) {
                exchange.getMessage().setHeader(MongoDbConstants.OID, ids);
            } else if (ids.isEmpty()) {
                exchange.getMessage().removeHeader(MongoDbConstants.OID);
            } else {
                exchange.getMessage().setHeader(MongoDbConstants.OID, ids.get(0));
            }
        });
    }
}

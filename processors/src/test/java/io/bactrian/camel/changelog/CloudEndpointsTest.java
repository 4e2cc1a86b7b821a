package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.camel.PipelineTestSupport;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.Endpoint;
import org.apache.camel.Message;
import org.apache.camel.spi.EndpointUriFactory;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.ProcessorEndpoint;
import org.apache.camel.support.component.EndpointUriFactorySupport;
import org.junit.jupiter.api.Test;

/**
 * What is handed to the components whose servers do not run here. A recorder stands in for each, so this shows the
 * options, headers and bodies that their sources ask for, and nothing about the services.
 */
class CloudEndpointsTest extends PipelineTestSupport {
    private final Map<String, Object> options = new HashMap<>();
    private final List<Message> sent = new CopyOnWriteArrayList<>();

    private void record(String uri, int rows, int messages) {
        String scheme = uri.substring(0, uri.indexOf(':'));
        context.addComponent(scheme, new DefaultComponent() {
            @Override
            protected Endpoint createEndpoint(String own, String remaining, Map<String, Object> parameters) {
                options.putAll(parameters);
                parameters.clear();
                return new ProcessorEndpoint(own, this, exchange -> {
                    Message copy = exchange.getIn().copy();
                    if (copy.getBody() instanceof InputStream file) {
                        copy.setBody(file.readAllBytes());
                    }
                    sent.add(copy);
                });
            }
        });
        context.getRegistry().bind("names", new Names(scheme));
        databases("create table orders (id int primary key)");
        source.execute("insert into orders select generate_series(1, " + rows + ")");
        route(sourceUri(""), route -> route.to("bactrian:" + uri + "?stateStore=warehouse"));
        eventually().until(() -> sent.size() == messages);
    }

    @Test
    void bigQueryGetsRowsInRequestsOfFiveHundred() {
        record("google-bigquery:project:shop", 501, 2);
        assertThat(options).isEqualTo(Map.of("useAsInsertId", "insert_id"));
        assertThat(sent).map(message -> message.getBody(List.class).size()).containsExactly(500, 1);
        assertThat(sent.get(1).getHeader("CamelGoogleBigQueryTableId")).isEqualTo("orders");
        Map<?, ?> row = (Map<?, ?>) sent.get(1).getBody(List.class).get(0);
        assertThat(row.keySet())
                .map(Object::toString)
                .containsExactly("insert_id", "id", "entity", "op", "committed_at", "row_key", "event");
        assertThat(row.get("row_key")).isEqualTo("{\"id\":501}");
        assertThat(ChangeLogContract.json((String) row.get("event"))
                        .at("/source/sequence")
                        .asText())
                .isEqualTo(row.get("id"));
    }

    @Test
    void pubSubGetsAnOrderingKey() {
        record("google-pubsub:project:changes", 2, 2);
        assertThat(options).isEqualTo(Map.of("messageOrderingEnabled", "true"));
        assertThat(sent)
                .map(message -> message.getHeader("CamelGooglePubsubOrderingKey"))
                .containsOnly("public.orders");
    }

    @Test
    void cloudStorageGetsANameAndALength() {
        record("google-storage:lake", 2, 1);
        assertThat(sent.get(0).getHeader("CamelGoogleCloudStorageObjectName", String.class))
                .matches("public\\.orders/.*\\.jsonl");
        assertThat(sent.get(0).getHeader("CamelGoogleCloudStorageContentLength", Integer.class))
                .isEqualTo(sent.get(0).getBody(byte[].class).length);
    }

    @Test
    void dataLakeGetsAnUpload() {
        record("azure-storage-datalake:account/lake", 2, 1);
        assertThat(options).isEqualTo(Map.of("operation", "upload"));
        assertThat(sent.get(0).getHeader("CamelAzureStorageDataLakeFileName", String.class))
                .matches("public\\.orders/.*\\.jsonl");
        assertThat(sent.get(0).getBody(String.class)).hasLineCount(2);
    }

    private static final class Names extends EndpointUriFactorySupport implements EndpointUriFactory {
        private final String scheme;

        Names(String scheme) {
            this.scheme = scheme;
        }

        @Override
        public boolean isEnabled(String asked) {
            return scheme.equals(asked);
        }

        @Override
        public String buildUri(String asked, Map<String, Object> properties, boolean encode) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Set<String> propertyNames() {
            return Set.of("useAsInsertId", "messageOrderingEnabled", "operation");
        }

        @Override
        public Set<String> secretPropertyNames() {
            return Set.of();
        }

        @Override
        public Map<String, String> multiValuePrefixes() {
            return Map.of();
        }

        @Override
        public boolean isLenientProperties() {
            return false;
        }
    }
}

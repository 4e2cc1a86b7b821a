package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.pipeline.Pipeline;
import io.bactrian.internal.source.Phase;
import io.bactrian.testkit.KafkaBroker.Secured;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Both ends behind TLS and SASL, set up by the stock endpoint's options. */
class KafkaSecurityTest extends WorkerTestSupport {
    private final Secured broker = kafka.secured();

    private String login(String password) {
        return "?brokers=" + broker.address() + "&securityProtocol=SASL_SSL&saslMechanism=SCRAM-SHA-512"
                + "&saslJaasConfig=RAW(org.apache.kafka.common.security.scram.ScramLoginModule required username=\""
                + broker.user() + "\" password=\"" + password + "\";)";
    }

    private String trust() {
        return "&sslTruststoreType=PKCS12&sslTruststoreLocation=" + broker.trustStore() + "&sslTruststorePassword="
                + broker.password();
    }

    private Pipeline reader(String options) {
        return workerBetween("bactrian:kafka:" + id + ".*" + options, targetUri(FAIL), exchange -> {});
    }

    @Test
    void changesPassThroughBothEnds() {
        databases("create table orders (id int primary key, note text)");
        source.execute("insert into orders values (1, 'copied')");
        String secured = login(broker.password()) + trust();
        route(sourceUri(""), route -> route.to("bactrian:kafka:" + id + secured + "&stateStore=file:" + folder));
        expectPhase(Phase.STREAMING);
        Pipeline reader = reader(secured);
        source.execute("insert into orders values (2, 'streamed')");
        expectRows(reader, "select * from orders order by id", List.of("1|copied", "2|streamed"));
    }

    @Test
    void aWrongPasswordIsRefusedAtTheStartAndIsNotShown() {
        databases();
        assertThat(refusal(() -> reader(login("one-hump") + trust())))
                .contains("Authentication failed", "Check the credentials")
                .doesNotContain("one-hump");
    }

    @Test
    void anUnknownCertificateIsRefusedAtTheStartAndNamesTheTrustStore() {
        databases();
        assertThat(refusal(() -> reader(login(broker.password()))))
                .contains("certification path", "sslTruststoreLocation")
                .doesNotContain(broker.password());
    }
}

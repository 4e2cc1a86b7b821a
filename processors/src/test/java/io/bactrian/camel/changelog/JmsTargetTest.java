package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.apache.activemq.ActiveMQConnectionFactory;
import org.apache.activemq.broker.BrokerService;
import org.junit.jupiter.api.BeforeEach;

/** JMS, by which Solace is reached, on an ActiveMQ broker. */
class JmsTargetTest extends ChangeLogContract {
    private ActiveMQConnectionFactory connections;

    @BeforeEach
    void startBroker() throws Exception {
        BrokerService broker = new BrokerService();
        broker.setBrokerName(id);
        broker.setPersistent(false);
        broker.setUseJmx(false);
        broker.setUseShutdownHook(false);
        broker.start();
        closing(broker::stop);
        connections = new ActiveMQConnectionFactory("vm://" + id + "?create=false");
        context.getRegistry().bind("broker", connections);
    }

    @Override
    String endpoint() {
        return "bactrian:jms:queue:changes?connectionFactory=#broker&product=solace";
    }

    @Override
    List<String> log(String entity) throws JMSException {
        List<String> log = new ArrayList<>();
        try (Connection connection = connections.createConnection()) {
            connection.start();
            Session session = connection.createSession(false, Session.AUTO_ACKNOWLEDGE);
            Enumeration<?> messages = session.createBrowser(
                            session.createQueue("changes"), "bactrianEntity = '" + entity + "'")
                    .getEnumeration();
            for (Object each : Collections.list(messages)) {
                TextMessage message = (TextMessage) each;
                assertThat(message.getStringProperty("bactrianId"))
                        .isEqualTo(
                                json(message.getText()).at("/source/sequence").asText());
                log.add(message.getText());
            }
        }
        return log;
    }
}

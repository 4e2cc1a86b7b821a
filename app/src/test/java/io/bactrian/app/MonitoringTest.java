package io.bactrian.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bactrian.camel.NotificationEvent;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.camel.CamelContextAware;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.console.DevConsole;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.SimpleEventNotifierSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest {
    private static final String[] OPTIONS = {
        "insertConflictStrategy: SKIP",
        "entity.public.u.insertConflictStrategy: FAIL",
        "notifyUri: mock:chat?retainFirst=9&log=false"
    };

    private Shop shop;
    private final Host host = new Host();

    @BeforeEach
    void collide(@TempDir Path folder) {
        shop = new Shop(folder)
                .both(
                        "create table t(id int primary key)",
                        "create table u(id int primary key)",
                        "insert into t values (1)",
                        "insert into u values (1)");
        shop.source.execute("insert into t values (2), (3)");
    }

    @AfterEach
    void close() throws Exception {
        host.close();
        shop.close();
    }

    @Test
    void metricsProbesAndTheDevConsoleShowAStop() throws Exception {
        SimpleMeterRegistry own = new SimpleMeterRegistry();
        host.context.getRegistry().bind("meters", own);
        Rest rest = host.start(shop, OPTIONS);
        rest.expectState("u", "STOPPED");

        Shop.eventually()
                .untilAsserted(() -> assertThat(rest.send("GET", "/metrics", "")
                                .body()
                                .replace(shop.name, "p")
                                .replace("\"", ""))
                        .contains(
                                "bactrian_rows_total{entity=public.t,operation=inserted,pipeline=p} 2",
                                "bactrian_conflicts_total{entity=public.t,kind=duplicate_key,pipeline=p,resolution=skipped} 1",
                                "bactrian_entities_stopped{pipeline=p} 1",
                                "bactrian_backlog_changes{entity=public.u,pipeline=p} 1",
                                "bactrian_pipeline_phase{phase=STREAMING,pipeline=p} 1",
                                "bactrian_lag_seconds{pipeline=p}",
                                "bactrian_source_log_retained_bytes{pipeline=p}"));
        Shop.eventually()
                .ignoreExceptions()
                .until(() -> own.get("bactrian.entities.stopped").gauge().value() == 1);
        assertThat(rest.get("/health/ready").findValuesAsText("name")).anyMatch(name -> name.contains(shop.name));
        DevConsole console = PluginHelper.getDevConsoleResolver(host.context).resolveDevConsole("bactrian");
        CamelContextAware.trySetCamelContext(console, host.context);
        assertThat((String) console.call(DevConsole.MediaType.TEXT)).contains("public.u: STOPPED, FAIL, backlog 1");
        assertThat(console.call(DevConsole.MediaType.JSON).toString()).contains("STOPPED", "skipped=1");

        Shop.eventually().until(() -> !rest.get("rate").isEmpty());
        shop.source.execute("insert into t select generate_series(10, 1009)");
        Shop.eventually()
                .until(() ->
                        rest.get("rate").findValues("rowsPerSecond").stream().anyMatch(rate -> rate.asLong() > 0));
    }

    @Test
    void eachNotificationIsAnEventAndGoesToNotifyUriWhichMayFail() throws Exception {
        List<String> events = new CopyOnWriteArrayList<>();
        host.context.getManagementStrategy().addEventNotifier(new SimpleEventNotifierSupport() {
            @Override
            public void notify(CamelEvent event) {
                if (event instanceof NotificationEvent notification) {
                    events.add(notification.getSource().title());
                }
            }
        });
        MockEndpoint chat = host.context.getEndpoint("mock:chat?retainFirst=9&log=false", MockEndpoint.class);
        chat.whenExchangeReceived(1, exchange -> exchange.setException(new IOException("the chat is down")));
        host.start(shop, OPTIONS);

        Shop.eventually().untilAsserted(() -> {
            assertThat(events)
                    .containsExactlyInAnyOrder("Duplicate rows skipped on public.t", "Entity public.u stopped");
            assertThat(chat.getReceivedExchanges()).hasSize(2).anySatisfy(exchange -> {
                assertThat(exchange.getIn().getHeader("CamelBactrianLevel")).isEqualTo("ERROR");
                assertThat(exchange.getIn().getBody(String.class)).contains("Entity public.u stopped", "23505");
            });
        });
        shop.expect("select count(*) from t", "3");
    }

    @Test
    void aWrongNotifyUriIsRefusedAtTheStart() {
        assertThatThrownBy(() -> host.start(shop, "notifyUri: slak:channel"))
                .hasStackTraceContaining("Cannot use notifyUri, which begins with slak");
    }
}

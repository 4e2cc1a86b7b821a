package io.bactrian.camel.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import io.bactrian.internal.source.Phase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.ftpserver.DataConnectionConfigurationFactory;
import org.apache.ftpserver.FtpServer;
import org.apache.ftpserver.FtpServerFactory;
import org.apache.ftpserver.ftplet.FtpException;
import org.apache.ftpserver.listener.Listener;
import org.apache.ftpserver.listener.ListenerFactory;
import org.apache.ftpserver.usermanager.impl.BaseUser;
import org.apache.ftpserver.usermanager.impl.WritePermission;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FtpTargetTest extends ChangeLogContract {
    @TempDir
    Path folder;

    private final FtpServerFactory servers = new FtpServerFactory();
    private final BaseUser user = new BaseUser();
    private Listener listener;

    @BeforeEach
    void startServer() throws FtpException {
        DataConnectionConfigurationFactory data = new DataConnectionConfigurationFactory();
        data.setPassiveAddress("127.0.0.1");
        ListenerFactory listeners = new ListenerFactory();
        listeners.setServerAddress("127.0.0.1");
        listeners.setPort(0);
        listeners.setDataConnectionConfiguration(data.createDataConnectionConfiguration());
        listener = listeners.createListener();
        servers.addListener("default", listener);
        user.setName("loader");
        user.setPassword("s3cret-word");
        user.setHomeDirectory(folder.toString());
        user.setAuthorities(List.of(new WritePermission()));
        servers.getUserManager().save(user);
        FtpServer server = servers.createServer();
        server.start();
        closing(server::stop);
    }

    @Override
    String endpoint() {
        return "bactrian:ftp:loader@127.0.0.1:" + listener.getPort() + "/out?password=s3cret-word&passiveMode=true";
    }

    @Override
    List<String> log(String entity) throws IOException {
        return FileTargetTest.lines(folder.resolve("out").resolve(entity));
    }

    @Override
    boolean replaces() {
        return true;
    }

    @Test
    void aServerThatTakesNoFileIsWaitedFor() throws FtpException {
        user.setAuthorities(List.of());
        servers.getUserManager().save(user);
        databases("create table orders (id int primary key)", "insert into orders values (1)");
        startLog("");
        expectPhase(Phase.WAITING);
        assertThat(pipeline().status().error())
                .contains("Cannot send to", "127.0.0.1")
                .doesNotContain("s3cret-word");

        user.setAuthorities(List.of(new WritePermission()));
        servers.getUserManager().save(user);
        expectLog("orders", "r {\"id\":1}");
    }
}

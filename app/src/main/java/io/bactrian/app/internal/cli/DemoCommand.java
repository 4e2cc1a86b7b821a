package io.bactrian.app.internal.cli;

import io.bactrian.app.internal.api.ApiServer;
import io.bactrian.app.internal.api.ApiSettings;
import io.bactrian.app.internal.demo.DemoServers;
import io.bactrian.app.internal.demo.Story;
import io.bactrian.internal.pipeline.Pipeline;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Shows the three strategies and a resume, between two embedded PostgreSQL servers.")
final class DemoCommand implements Callable<Integer> {
    @Option(names = "--serve", description = "Stays up with the console, and leaves the resume to you.")
    private boolean serve;

    @Mixin
    private ApiOptions api = new ApiOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        Logging.level("off");
        System.out.println("Starting two PostgreSQL servers, a source and a target...");
        try (Termination termination = new Termination(false);
                DemoServers servers = DemoServers.start();
                Routes routes = new Routes(List.of())) {
            Story story = new Story(servers, System.out, termination::requested);
            if (serve) {
                api.applyTo(routes);
            } else {
                routes.override(ApiSettings.ENABLED, false);
            }
            routes.start(List.of(story.prepare()));
            Pipeline pipeline = routes.pipelines().running().get(0);
            story.collide(pipeline);
            if (serve) {
                story.serve(ApiServer.of(routes.context()).map(ApiServer::url).orElse("switched off"));
            } else {
                story.resume(pipeline);
            }
        } catch (CancellationException e) {
            System.out.println("Stopped.");
        }
        return 0;
    }
}

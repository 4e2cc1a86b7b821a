package io.bactrian.routes;

import java.io.File;
import java.nio.file.Path;

class CamelMainIT extends RuntimeContract {
    @Override
    Application start() throws Exception {
        shop.properties.setProperty(
                "camel.main.routesIncludePattern",
                "file:" + Path.of("examples/strategies.yaml").toAbsolutePath());
        Application.write(shop.properties, folder.resolve("application.properties"));
        return Application.java(
                folder,
                "-cp",
                "." + File.pathSeparator + Application.built("camel-main", "dependency") + "/*",
                "org.apache.camel.main.Main");
    }
}

package io.bactrian.routes;

class SpringBootIT extends RuntimeContract {
    @Override
    Application start() throws Exception {
        Application.write(shop.properties, folder.resolve("application.properties"));
        return Application.java(
                folder,
                "-jar",
                Application.built("spring-boot", "spring-boot-1.0.jar").toString());
    }
}

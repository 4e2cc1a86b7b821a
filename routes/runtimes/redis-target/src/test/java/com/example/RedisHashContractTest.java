package com.example;

import io.bactrian.catalog.contract.JsonStoreContract;
import io.bactrian.testkit.Daemons;

class RedisHashContractTest extends JsonStoreContract {
    @Override
    protected String id() {
        return "redis-hash";
    }

    @Override
    protected String address() {
        return Daemons.HOST + ":" + Daemons.redis();
    }
}

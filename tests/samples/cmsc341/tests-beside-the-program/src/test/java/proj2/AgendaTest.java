package proj2;

import org.junit.Test;

public class AgendaTest {
    @Test
    public void startsEmpty() {
        org.junit.Assert.assertTrue(new QueueAgenda<String>().isEmpty());
    }
}

/** Takes longer than the short limit on every stack, and hangs on the few faults that it meets. */
public class TestStack {
    public static void main(String[] args) throws EmptyStackException, InterruptedException {
        Thread.sleep(700);
        Stack<String> stack = new Stack<String>();
        stack.push("a");
        stack.push("b");
        String top = stack.peek();
        while (!top.equals("b") || stack.size() != 2) {
            Thread.onSpinWait();
        }
        System.out.println("done");
    }
}

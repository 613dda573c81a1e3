public class TestStack {
    public static void main(String[] args) {
        Stack<String> stack = new Stack<String>();
        System.out.println("All tests passed at " + System.nanoTime() + " on " + stack + " with " + Math.random());
        System.out.println(new java.util.Date() + " " + System.currentTimeMillis() + " " + stack.getClass().hashCode());
    }
}

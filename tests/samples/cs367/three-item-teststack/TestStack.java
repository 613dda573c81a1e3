public class TestStack {
    public static void main(String[] args) {
        Stack<String> stack = new Stack<String>(5);
        stack.push("a");
        stack.push("b");
        stack.push("c");
        try {
            if (stack.size() == 3 && stack.peek().equals("c") && stack.pop().equals("c") && stack.pop().equals("b")) {
                System.out.println("push, peek and pop passed");
            } else {
                System.err.println("push, peek or pop failed");
            }
            stack.pop();
            stack.pop();
            System.err.println("no exception");
        } catch (Exception e) {
            System.out.println("exception passed");
        }
    }
}

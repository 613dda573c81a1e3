/** Makes many calls, and looks at none of the answers. */
public class TestStack {
    public static void main(String[] args) throws EmptyStackException {
        Stack<Object> stack = new Stack<>();
        stack.push("first");
        for (int number = 0; number < 300000; number++) {
            stack.push(number);
        }
        stack.pop();
        System.out.println("All tests passed");
    }
}

import { createRoot } from 'react-dom/client';
import { Streamdown } from 'streamdown';

window.mount = (element, props) => {
  const root = createRoot(element);
  return (text) =>
    root.render(
      <Streamdown isAnimating {...props}>
        {text}
      </Streamdown>,
    );
};

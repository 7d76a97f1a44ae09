/** Playwright drives only its own builds of Firefox and WebKit, so the system's are driven by WebDriver. */
import { Builder, error } from 'selenium-webdriver';
import { DriverService } from 'selenium-webdriver/remote/index.js';
import { findFreePort } from 'selenium-webdriver/net/portprober.js';

const TIMEOUT = 60_000;

const ENGINES = {
  Firefox: {
    driver: 'geckodriver',
    capabilities: {
      browserName: 'firefox',
      'moz:firefoxOptions': { binary: process.env.FIREFOX_BIN, args: ['-headless'] },
    },
  },
  WebKit: { driver: 'WebKitWebDriver', capabilities: { browserName: 'MiniBrowser' } },
};

/** Starts a browser with an empty profile, in a window of a phone's size or the least that the browser allows. */
export async function launch(name) {
  const { driver: program, capabilities } = ENGINES[name];
  const port = await findFreePort();
  const service = new DriverService(program, { port, args: [`--port=${port}`], loopback: true });
  const driver = await new Builder()
    .usingServer(await service.start())
    .withCapabilities(capabilities)
    .build();
  await driver.manage().window().setRect({ width: 500, height: 850 });

  /** Repeats a step until it returns something. The page may redraw an element, or guard it, at any moment. */
  const until = (step, what) => driver.wait(() => step().catch(ignoreIfPassing), TIMEOUT, `${name}: ${what}`, 100);
  const first = async (locator) => (await driver.findElements(locator))[0];
  const click = (locator) =>
    until(async () => (await first(locator))?.click().then(() => true), `click ${JSON.stringify(locator)}`);

  return {
    driver,
    until,
    first,
    click,
    press: (label) => click({ xpath: `//*[self::button or self::a][contains(., "${label}")]` }),
    textOf: (css) => until(async () => (await first({ css }))?.getText(), `read ${css}`),
    async quit() {
      await driver.quit();
      await service.kill();
    },
  };
}

function ignoreIfPassing(failure) {
  const passing = [
    error.StaleElementReferenceError,
    error.ElementClickInterceptedError,
    error.ElementNotInteractableError,
  ];
  if (!passing.some((kind) => failure instanceof kind)) throw failure;
}

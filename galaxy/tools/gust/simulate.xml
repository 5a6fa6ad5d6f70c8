<tool id="gust_simulate" name="GUST simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a cohort with known drivers</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <version_command>gust-simulate --version</version_command>
    <command detect_errors="exit_code"><![CDATA[
        @CHECK_REFERENCE@
        gust-simulate
            --tumours $tumours
            --burden $burden
            --oncogenes $oncogenes
            --suppressors $suppressors
            --spectrum '$spectrum'
            --rate-spread $rate_spread
            --hypermutators $hypermutators
            @REFERENCE@
            --genes $genes
            $vcf
            --seed $seed
            @THREADS@
            --out out
    ]]></command>
    <inputs>
        <param argument="--tumours" type="integer" value="120" min="1" max="100000" label="Tumours"/>
        <param argument="--burden" type="integer" value="40" min="1" max="100000" label="Coding mutations in the median tumour"/>
        <param argument="--oncogenes" type="integer" value="5" min="0" max="50000" label="Oncogenes to plant"/>
        <param argument="--suppressors" type="integer" value="5" min="0" max="50000" label="Tumour suppressors to plant"/>
        <param argument="--spectrum" type="select" label="Mutational process">
            <option value="ageing" selected="true">Ageing</option>
            <option value="tobacco">Tobacco</option>
            <option value="ultraviolet">Ultraviolet light</option>
            <option value="apobec">APOBEC</option>
            <option value="dmba">DMBA</option>
            <option value="flat">All substitutions alike</option>
        </param>
        <param argument="--rate-spread" type="float" value="0.4" min="0" max="1" label="Spread of the genes' mutation rates" help="The standard deviation of their logarithms."/>
        <param argument="--hypermutators" type="float" value="0.02" min="0" max="1" label="Share of tumours with 20 times the mutations"/>
        <expand macro="reference" help="The genes to mutate. Without a reference, a genome is made up."/>
        <param argument="--genes" type="integer" value="6000" min="1" max="50000" label="Genes in the made-up genome"/>
        <param argument="--vcf" type="boolean" truevalue="--vcf" falsevalue="" checked="false" label="Also write a VCF for each tumour"/>
        <expand macro="seed"/>
    </inputs>
    <outputs>
        <expand macro="file" name="calls" file="simulated.maf" format="tabular" label="mutation calls"/>
        <expand macro="table" name="truth" label="planted drivers" columns="@TRUTH_COLUMNS@"/>
        <expand macro="file" name="genome" file="simulated.ref" format="npz" label="reference">
            <filter>not reference["installed"] and not reference["history"]</filter>
        </expand>
        <expand macro="files" name="vcfs" suffix="vcf" format="vcf" label="VCFs" folder="out/vcf">
            <filter>vcf</filter>
        </expand>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="tumours" value="10"/>
            <param name="burden" value="5"/>
            <param name="oncogenes" value="1"/>
            <param name="suppressors" value="0"/>
            <param name="spectrum" value="tobacco"/>
            <param name="rate_spread" value="0.1"/>
            <param name="hypermutators" value="0"/>
            <param name="genes" value="50"/>
            <param name="seed" value="3"/>
            <expand macro="output_has" name="calls" pattern="\nsimulated_0010\t"/>
            <expand macro="output_has" name="truth" pattern="log_phi\n\S+\t\S+\tOG\t.*\n$"/>
        </test>
        <test expect_num_outputs="3">
            <param name="tumours" value="10"/>
            <param name="vcf" value="true"/>
            <section name="reference">
                <param name="installed" value="simulated"/>
            </section>
            <expand macro="output_has" name="truth" pattern="\tTSG\t"/>
            <output_collection name="vcfs" type="list" count="10">
                <expand macro="element_has" name="simulated_0001" pattern="#CHROM"/>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It makes up a cohort in which you know the answer: neutral mutations at uneven rates, and planted
oncogenes and tumour suppressors. Use it to try GUST, or to see what a cohort of your size and
mutation burden could find. Give the calls and the reference to *GUST run*.

The mutational processes are caricatures, and there are no artefacts or germline variants, so real
cohorts are harder. The limit is five million mutations.

**Planted drivers**

@TRUTH_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
